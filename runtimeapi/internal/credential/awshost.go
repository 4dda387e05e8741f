package credential

import (
	"regexp"
	"slices"
	"strings"
)

// awsEndpoint is the service and the region that a host belongs to. Both are empty for a host that is not AWS's.
type awsEndpoint struct{ service, region string }

// parseAWSHost reads hosts such as sqs.eu-west-1.amazonaws.com, logs.eu-west-1.es.amazonaws.com and iam.amazonaws.com.
func parseAWSHost(host string) awsEndpoint {
	labels := labelsBelowAWS(host)
	if len(labels) == 0 {
		return awsEndpoint{}
	}
	// The older form of S3's hosts, s3-eu-west-1, has the service and the region in one label.
	region := regexp.MustCompile(`^(s3-)?([a-z]{2,4}(?:-[a-z]+)+-\d+)$`)
	endpoint := awsEndpoint{}
	// A bucket's name may look like anything, so the labels are read from the right.
	for _, label := range slices.Backward(labels[max(0, len(labels)-2):]) {
		match := region.FindStringSubmatch(label)
		isRegion := match != nil && endpoint.region == "" && endpoint.service != "s3"
		switch {
		case isRegion && match[1] != "":
			return awsEndpoint{service: "s3", region: match[2]}
		case isRegion:
			endpoint.region = label
		case endpoint.service == "":
			endpoint.service = strings.TrimSuffix(strings.TrimSuffix(label, "-fips"), "-url")
		}
	}
	if endpoint.region == "" {
		endpoint.region = "us-east-1" // what the services that have no regions sign for
	}
	return endpoint
}

// labelsBelowAWS returns the labels before one of AWS's domains, less those that only say how the host is reached.
func labelsBelowAWS(host string) []string {
	for _, domain := range []string{".amazonaws.com", ".amazonaws.com.cn", ".aws.amazon.com", ".api.aws", ".on.aws"} {
		if below, found := strings.CutSuffix(strings.ToLower(host), domain); found {
			return slices.DeleteFunc(strings.Split(below, "."), func(label string) bool { return label == "dualstack" || label == "vpce" })
		}
	}
	return nil
}
