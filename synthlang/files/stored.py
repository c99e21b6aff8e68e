from synthlang.files.json_files import read_json, write_json

__all__ = ["read_json", "write_json"]
