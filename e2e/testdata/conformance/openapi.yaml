# With --prefix test, these are the tools, resources and prompts that the conformance suite asks for by name.
openapi: 3.1.0
info: {title: Conformance fixture, version: 1.0.0}
x-mcp:
  prompts:
    - name: test_simple_prompt
      description: A prompt with no arguments.
      text: This is a simple prompt for testing.
    - name: test_prompt_with_arguments
      description: A prompt with two arguments.
      arguments: [{name: arg1, required: true}, {name: arg2, required: true}]
      text: "Prompt with arguments: arg1='{{arg1}}', arg2='{{arg2}}'"
paths:
  /text/simple:
    get:
      operationId: test_simple_text
      summary: Get some text
      x-mcp: {resource: "test://static-text"}
      responses: &text {"200": {description: Text., content: {text/plain: {}}}}
  /text/quiet:
    get: {operationId: test_logging_tool, summary: Get text and log nothing to the client, responses: *text}
  /slow:
    get: {operationId: test_tool_with_progress, summary: Get text after some seconds, responses: *text}
  /error:
    get: {operationId: test_error_handling, summary: Get an error from the API, responses: *text}
  /image:
    get:
      operationId: test_image_content
      summary: Get an image
      x-mcp: {resource: "test://static-binary"}
      responses: {"200": {description: An image., content: {image/png: {}}}}
  /audio:
    get:
      operationId: test_audio_content
      summary: Get a sound
      responses: {"200": {description: A sound., content: {audio/wav: {}}}}
  /file:
    get:
      operationId: test_embedded_resource
      summary: Get a file
      responses: {"200": {description: A file., content: {application/pdf: {}}}}
  /items/{id}:
    get:
      operationId: test_get_item
      summary: Get an item
      x-mcp: {resource: "test://template/{id}/data"}
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      responses:
        "200":
          description: The item.
          content: {application/json: {schema: {type: object, properties: {id: {type: string}}}}}

  # A deletion is confirmed first, so these put the server's own question and signed state to the test.
  /text/state:
    delete: {operationId: test_input_required_result_request_state, summary: Delete with the state echoed, responses: *text}
  /text/tampered:
    delete: {operationId: test_input_required_result_tampered_state, summary: Delete with the state altered, responses: *text}
  /text/stream:
    delete: {operationId: test_streaming_elicitation, summary: Delete while the stream is watched, responses: *text}
