"""What all lessons are built from: explorers and their controls, pictures, and exercises."""
