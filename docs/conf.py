"""The course site. Its source folder is the repository's root, so it reads the lessons in place."""

project = "minimaxlab"
author = copyright = "The minimaxlab contributors"
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "sphinx.ext.viewcode"]
root_doc = "docs/index"
include_patterns = ["README.md", "CHANGELOG.md", "docs/*", "notebooks/*"]
default_role = "literal"

nb_execution_mode = "off"  # nbval has checked the saved outputs
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
autodoc_default_options = {"members": True, "member-order": "bysource"}
autodoc_typehints = "none"
napoleon_use_param = False
napoleon_custom_sections = [("Attributes", "params_style")]

html_theme = "sphinx_book_theme"
html_title = "minimaxlab"
html_extra_path = ["index.html"]
html_copy_source = False
