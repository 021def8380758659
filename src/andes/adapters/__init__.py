"""Each adapter alone holds the credentials and the vocabulary of one outside system."""
