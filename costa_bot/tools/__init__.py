"""What the model may do. There is no tool for the network, a shell or sending."""
