package credential

import "testing"

func TestParseAWSHost(t *testing.T) {
	for host, want := range map[string]awsEndpoint{
		"sqs.eu-west-1.amazonaws.com":                          {"sqs", "eu-west-1"},
		"SQS-FIPS.us-gov-west-1.amazonaws.com":                 {"sqs", "us-gov-west-1"},
		"api.ecr.cn-north-1.amazonaws.com.cn":                  {"ecr", "cn-north-1"},
		"a1b2.execute-api.ap-south-1.amazonaws.com":            {"execute-api", "ap-south-1"},
		"vpce-1.execute-api.eu-west-2.vpce.amazonaws.com":      {"execute-api", "eu-west-2"},
		"search-logs.eu-central-1.es.amazonaws.com":            {"es", "eu-central-1"},
		"a1b2.lambda-url.us-east-2.on.aws":                     {"lambda", "us-east-2"},
		"iam.amazonaws.com":                                    {"iam", "us-east-1"},
		"my-own-bucket-1.s3.amazonaws.com":                     {"s3", "us-east-1"},
		"my-own-bucket-1.s3-eu-west-1.amazonaws.com":           {"s3", "eu-west-1"},
		"my-own-bucket-1.s3.dualstack.eu-west-1.amazonaws.com": {"s3", "eu-west-1"},
		"sqs.eu-west-1.amazonaws.com.example.org":              {},
		"localhost": {},
	} {
		if got := parseAWSHost(host); got != want {
			t.Errorf("%s: got %v, want %v", host, got, want)
		}
	}
}
