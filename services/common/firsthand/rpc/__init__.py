"""Serves and calls RPCs. Protobuf and gRPC's statuses go no further than this folder."""
