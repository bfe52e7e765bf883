"""The numeric asks again, answered with a formula where the result depends on `symbols`."""
