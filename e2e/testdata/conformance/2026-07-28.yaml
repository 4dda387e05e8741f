# The required scenarios and checks that are expected to fail, each with its reason.
server:
  - completion-complete # completion is not offered

  # A prompt is a template of text.
  - prompts-get-embedded-resource # it holds no resource
  - prompts-get-with-image # it holds no image
  - input-required-result-non-tool-request # it asks no question

  # These call a tool that needs sampling. No tool of ours does, so none is refused for the lack of it.
  - server-stateless:sep-2575-server-rejects-undeclared-capability
  - server-stateless:sep-2575-missing-capability-http-400
