"""The parts of `lay_out_test_data.py`. They need only the standard library and git."""
