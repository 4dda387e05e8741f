# The required scenarios and checks that are expected to fail, each with its reason.
server:
  - completion-complete # completion is not offered

  # A prompt is a template of text.
  - prompts-get-embedded-resource # it holds no resource
  - prompts-get-with-image # it holds no image
  - input-required-result-non-tool-request # it asks no question
