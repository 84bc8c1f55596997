"""The teaching loop: questions, answers, corrections and their history."""
