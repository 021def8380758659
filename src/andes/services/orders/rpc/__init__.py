"""The gRPC services that flows and the OMS adapter call. Those for staff are in `admin`."""
