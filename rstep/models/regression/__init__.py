"""What the classes that end in a least-squares solution share: lm, glm and glm_nb."""
