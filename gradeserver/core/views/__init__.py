"""What pages and calls share: the admin's base class, forms, downloads and addresses."""
