"""The bots of Rummy, and the parts that those of Rummy 500 share with them."""
