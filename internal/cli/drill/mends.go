package drill

// What to do about each failure.
const (
	mendNoAnswer     = "Check the URL and that the receiver is running. Answer within the timeout, and do slow work afterwards."
	mendRedirect     = "Use the final URL: senders do not follow redirects."
	mendRefusesValid = "Answer 2xx to a valid webhook, also of a type that you do not know. " +
		"Check the secret (for v2a, the key and the endpoint's id) and the clock, and verify the raw body."
	mendRawBody        = "Verify the raw bytes as they arrived. JSON that was parsed and written again has another signature."
	mendNewAsDuplicate = "A new webhook was taken for a duplicate. Use the webhook-id as the key, and keep 409 for duplicates."

	mendRepeatRefused   = "Answer 2xx or 409 to a webhook that you already have, or the sender counts it as failed."
	mendRepeatProcessed = "Store the webhook-id in the same transaction as the effect, and do nothing when it is there. " +
		"The timestamp and the signature change with each attempt."
	mendRace = "Claim the webhook-id in one atomic step, such as an insert under a unique index. " +
		"Looking first and writing afterwards lets several copies through."
	mendConcurrentRefused = "Make a concurrent repeat wait for the first, or answer it 503. Answer 2xx once the first has finished."

	mendSignature             = "Verify webhook-signature before anything else, and answer 401 if it does not match."
	mendNoSignature           = "Answer 401 when webhook-signature is missing, as when it is wrong."
	mendTimestamp             = "Answer 401 when webhook-timestamp is more than 5 minutes from your clock, or a captured webhook can be replayed."
	mendRefusalStatus         = "Answer 401 to a webhook that does not verify. A crash or a 5xx invites a retry, and a 410 disables the endpoint."
	mendKeyBeforeVerifying    = "Verify before you store the key, or a forged request can block the real webhook."
	mendEffectBeforeVerifying = "Verify before you act: this webhook was refused, and had its effect all the same."
	mendTwoSignatures         = "Split webhook-signature at spaces and accept any match. While a secret is rotated, there are two."
	mendEndpointID            = "Verify v2a with your own endpoint's id and no other, or a webhook for another endpoint can be replayed to yours."
	mendKeyAsSecret           = "Use the public key only for v2a signatures. It is no secret, so anyone can make a v1 signature with it."

	mendNoEffect = "Answer 2xx only once the effect is stored, and store the key with it, never before it or before verifying. " +
		"If the effect is only slow, raise --settle."
	mendManyEffects = "Count one effect for each webhook. If other traffic moves the count, put {id} in the count URL."
	mendCountFell   = "The count went down. Give a count URL whose number only rises."
	mendLateEffects = "Effects came after their checks had ended. Deduplicate before you queue the work. " +
		"If other traffic moves the count, put {id} in the count URL."
)
