"""Train the prior that reads any list: invented lists, simulated dialogues about them, and gradient descent."""
