// Package verb is the one list of the English verbs that APIs use.
// The generator infers effects from it, and search learns from it what a request asks for.
package verb

import "strings"

// Kind is what a verb says that an operation does. A greater Kind calls for more caution.
type Kind int

// The kinds, from least to most dangerous.
const (
	None     Kind = iota // not a known verb
	Finds                // returns what is stored: list, search
	Examines             // works out an answer and keeps nothing: validate, estimate
	MayRead              // reads in a GET, but may change something in a POST: return, watch
	Adds                 // makes something new
	Changes              // alters what exists, or starts some work
	Destroys             // does what cannot be undone: delete, send, pay
)

// Reads reports whether k is one of the kinds that read.
func (k Kind) Reads() bool { return None < k && k < Adds }

// Writes reports whether k is one of the kinds that change something.
func (k Kind) Writes() bool { return k >= Adds }

// NounUse says how often APIs use a verb's word as a noun.
type NounUse int

// The frequencies.
const (
	Never     NounUse = iota // delete
	Sometimes                // update, start
	Mostly                   // order, issue
)

// Action is the one of the four basic actions for which a verb is an everyday word.
type Action string

// The actions. Most verbs have none.
const (
	Get    Action = "get"
	Create Action = "create"
	Update Action = "update"
	Remove Action = "delete"
)

// Verb is what is known of a word. The zero Verb stands for a word that is not in the list.
type Verb struct {
	Kind   Kind
	AsNoun NounUse
	Action Action
}

// Lookup returns what is known of a lower-case word in its plain form, such as "delete".
func Lookup(word string) Verb {
	for _, lookup := range [...]func(string) Verb{reading, writing, destroying} {
		if found := lookup(word); found.Kind != None {
			return found
		}
	}
	return Verb{}
}

// LookupConjugated is Lookup for a word of a sentence, which may also be in the third person, such as "deletes".
func LookupConjugated(word string) Verb {
	if found := Lookup(word); found.Kind != None {
		return found
	}
	for _, ending := range [...]struct{ conjugated, plain string }{{"s", ""}, {"es", ""}, {"ies", "y"}} {
		if stem, has := strings.CutSuffix(word, ending.conjugated); has {
			if found := Lookup(stem + ending.plain); found.Kind != None {
				return found
			}
		}
	}
	return Verb{}
}

func reading(word string) Verb {
	switch word {
	case "get", "fetch", "retrieve", "find", "look", "describe", "obtain":
		return Verb{Finds, Never, Get}
	case "browse", "paginate":
		return Verb{Finds, Never, ""}
	case "list", "search", "show", "lookup", "query", "count", "display":
		return Verb{Finds, Sometimes, Get}
	case "filter":
		return Verb{Finds, Mostly, ""}
	case "inspect", "calculate", "validate":
		return Verb{Examines, Never, ""}
	case "check", "download", "view":
		return Verb{Examines, Sometimes, Get}
	case "estimate", "preview":
		return Verb{Examines, Sometimes, ""}
	case "read", "return":
		return Verb{MayRead, Sometimes, Get}
	case "watch", "provide", "head":
		return Verb{MayRead, Sometimes, ""}
	}
	return Verb{}
}

func writing(word string) Verb {
	switch word {
	case "create", "add", "insert", "append", "register":
		return Verb{Adds, Never, Create}
	case "put", "attach", "save", "submit", "write":
		return Verb{Changes, Never, Create}
	case "modify", "edit", "replace", "rename", "reopen", "adjust":
		return Verb{Changes, Never, Update}
	case "cancel", "kick":
		return Verb{Changes, Never, Remove}
	case "upsert", "enable", "disable", "activate", "deactivate", "reactivate", "reset", "restart", "reboot",
		"shutdown", "logout", "logoff", "signout", "approve", "reject", "deny", "decline", "accept", "confirm",
		"subscribe", "unsubscribe", "publish", "unpublish", "unlock", "unblock", "unfollow", "unarchive",
		"unassign", "unlink", "unregister", "deregister", "uninstall", "unset", "undelete", "undo", "unban",
		"unmute", "assign", "detach", "associate", "disassociate", "execute", "invoke", "suspend", "resume",
		"pause", "abort", "kill", "renew", "rotate", "regenerate", "invalidate", "restore", "toggle",
		"increment", "decrement", "apply", "reload", "rebuild", "reindex", "retry", "rerun", "dismiss",
		"acknowledge", "initiate", "redeem", "consume", "expire", "disconnect", "notify", "migrate", "promote",
		"provision", "overwrite", "signup", "duplicate", "enroll", "unenroll", "unpin", "unstar", "unlike",
		"unwatch", "unshare", "unbind", "unpause", "unsuspend", "reassign", "reschedule", "resize", "revert",
		"rollback", "requeue", "enqueue", "dequeue", "finalize", "finish", "initialize", "configure", "allocate",
		"deallocate", "hide", "unhide", "mount", "unmount", "poweroff", "deprovision", "increase", "decrease",
		"reorder", "synchronize", "dissociate", "acquire", "exec", "recreate", "redeploy", "demote", "halt":
		return Verb{Changes, Never, ""}
	case "make", "upload":
		return Verb{Changes, Sometimes, Create}
	case "update", "set", "change", "patch", "mark", "close", "switch":
		return Verb{Changes, Sometimes, Update}
	case "start", "stop", "run", "trigger", "launch", "move", "copy", "clone", "import", "sync", "refresh", "lock",
		"ban", "mute", "follow", "join", "leave", "install", "upgrade", "login", "signin", "authorize",
		"authenticate", "verify", "reserve", "complete", "connect", "seal", "unseal", "shuffle", "skip", "swap",
		"bind", "deploy", "void":
		return Verb{Changes, Sometimes, ""}
	case "post", "open", "schedule":
		return Verb{Changes, Mostly, Create}
	case "block", "archive", "invite", "vote", "book", "order", "grant", "push", "claim", "release", "store", "place",
		"issue", "fork", "pin", "star", "like", "share", "commit", "capture", "scale", "setup", "checkin", "checkout",
		"flag", "trash":
		return Verb{Changes, Mostly, ""}
	}
	return Verb{}
}

func destroying(word string) Verb {
	switch word {
	case "delete", "remove", "purge", "revoke", "destroy", "erase", "wipe", "discard", "clear":
		return Verb{Destroys, Never, Remove}
	case "send":
		return Verb{Destroys, Never, Create}
	case "prune", "terminate", "expunge", "resend", "pay", "withdraw", "del", "rm", "forget", "clean", "cleanup",
		"evict", "shred", "truncate", "flush":
		return Verb{Destroys, Never, ""}
	case "drop":
		return Verb{Destroys, Sometimes, Remove}
	case "merge", "empty", "buy", "sell", "donate", "refund":
		return Verb{Destroys, Sometimes, ""}
	case "transfer", "charge", "purchase":
		return Verb{Destroys, Mostly, ""}
	}
	return Verb{}
}
