"""The question's model: its weights, data and loss, as a graph that is differentiated backwards."""
