version: v2
lint:
  use: [STANDARD, COMMENT_RPC, COMMENT_SERVICE]
  # Calls that return the same resource share its message.
  except: [RPC_REQUEST_RESPONSE_UNIQUE, RPC_REQUEST_STANDARD_NAME, RPC_RESPONSE_STANDARD_NAME]
breaking:
  use: [WIRE_JSON]
