package effect

import "github.com/openapi2mcp/openapi2mcp/internal/shared/wording"

// The words in this file stand beside a verb, and say how to read it.

func isArticle(word string) bool {
	switch word {
	case "a", "an", "the", "all", "this", "your", "my", "one", "new", "up", "out", "it", "them", "its", "their":
		return true
	}
	return false
}

func isConjunction(word string) bool { return word == "and" || word == "or" || word == "then" }

// isPreamble reports whether a word may come before a summary's verb, as in "This endpoint lets you delete" and "Bulk update".
func isPreamble(word string) bool {
	switch word {
	case "this", "endpoint", "method", "operation", "call", "api", "will", "allows", "lets", "you", "to", "use",
		"used", "is", "bulk", "batch", "force", "deprecated", "beta":
		return true
	}
	return isAdverb(word)
}

// startsRelativeClause reports whether the verbs after a word have another subject: "Create a hook that sends mail".
func startsRelativeClause(word string) bool {
	switch word {
	case "that", "which", "who", "when", "where", "if", "whether", "how", "what", "can":
		return true
	}
	return false
}

// startsQualifier reports whether the rest of a sentence only qualifies what came before a word.
func startsQualifier(word string) bool {
	switch word {
	case "for", "of", "with", "without", "before", "after", "about", "such", "including":
		return true
	}
	return startsRelativeClause(word)
}

// describesState reports whether a word makes the noun before it a thing to look at: "run status", "transfer details".
func describesState(word string) bool {
	switch wording.Singular(word) {
	case "status", "detail", "history", "info", "information", "list", "log", "result", "report", "summary",
		"stat", "statistic", "count", "request", "type", "of", "by", "for", "id":
		return true
	}
	return false
}

// namesRecord reports whether a word is a setting or a record of the action before it: "delete protection", "send quota".
func namesRecord(word string) bool {
	switch wording.Singular(word) {
	case "status", "state", "detail", "history", "info", "information", "result", "summary", "stat", "statistic",
		"setting", "config", "configuration", "policy", "protection", "permission", "preference", "option", "quota",
		"limit", "reason", "marker", "token", "preview", "progress", "date", "time", "as":
		return true
	}
	return false
}

// makesModifier reports whether the verb after a word is spoken of and not done: "auto delete", "can remove".
func makesModifier(word string) bool {
	switch word {
	case "a", "an", "the", "can", "cannot", "not", "auto", "on", "pre", "per", "last", "allow", "prevent", "undo", "cancel":
		return true
	}
	return false
}

// namesCredential reports whether a word is a secret that an API keeps once it has made it.
func namesCredential(word string) bool {
	switch wording.Singular(word) {
	case "key", "apikey", "token", "credential", "cred", "password", "secret", "certificate", "otp", "session":
		return true
	}
	return false
}

// namesDestruction reports whether making a thing of this name destroys another.
func namesDestruction(word string) bool {
	switch wording.Singular(word) {
	case "deletion", "removal", "eviction", "revocation", "termination", "erasure", "destruction":
		return true
	}
	return false
}

// namesMessage reports whether a POST to a collection of this name reaches a person.
func namesMessage(word string) bool {
	switch word {
	case "sms", "mms", "fax", "faxes", "calls":
		return true
	}
	return false
}

// namesMoney reports whether a resource of this name takes or gives money when it is written to.
func namesMoney(word, next string) bool {
	switch wording.Singular(word) {
	case "charge", "payment", "payout", "refund", "transfer", "withdrawal", "purchase", "topup", "donation",
		"disbursement", "remittance", "chargeback", "reversal":
		switch wording.Singular(next) {
		case "method", "link", "setting", "config", "configuration", "term", "type", "option", "profile", "policy",
			"order", "receipt":
			return false
		}
		return true
	}
	return false
}

// namesPayrollRecord reports whether a word makes a noun of the "pay" before it.
func namesPayrollRecord(word string) bool {
	switch wording.Singular(word) {
	case "run", "schedule", "period", "item", "code", "rate", "slip", "statement", "grade", "scale":
		return true
	}
	return false
}

func isFileExtension(word string) bool {
	switch word {
	case "json", "xml", "php", "do", "aspx", "cgi":
		return true
	}
	return false
}

// namesActionKey reports whether a query's key holds the operation, as in /index.php?action=delete.
func namesActionKey(key string) bool {
	switch key {
	case "action", "act", "op", "operation", "cmd", "command", "method", "do", "task", "function":
		return true
	}
	return false
}
