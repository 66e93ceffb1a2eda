"""The reader of CSV files and workbooks, as people really save them."""
