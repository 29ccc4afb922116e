"""The knowledge branch and its proposals. The only code that moves a ref."""
