# The required scenarios and checks that are expected to fail, each with its reason.
server:
  - completion-complete # completion is not offered
  - logging-set-level # logging to the client is not offered
  - tools-call-with-logging # likewise
  - resources-subscribe # subscriptions are not offered: an API does not say when a resource changes
  - resources-unsubscribe # likewise

  # A prompt is a template of text.
  - prompts-get-embedded-resource # it holds no resource
  - prompts-get-with-image # it holds no image

  # HTTP is stateless, and this revision needs a session for any request from the server to the client.
  # Its clients are asked to confirm over stdio, which the Gitea test covers.
  - tools-call-sampling
  - tools-call-elicitation
  - elicitation-sep1034-defaults
  - elicitation-sep1330-enums
  - server-sse-multiple-streams:server-sse-multiple-streams-session # a warning that there is no session id
