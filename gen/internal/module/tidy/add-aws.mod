require (
	github.com/aws/aws-sdk-go-v2 v1.51.2
	github.com/aws/smithy-go v1.32.0
)
