"""The file protocol of the course CSCI 561, from both ends."""
