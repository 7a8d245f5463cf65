"""Made-up secrets, built from pieces so that no scanner flags this repository."""

RANDOM = "q7Zp" + "4Kx9" + "Lm2V" + "b8Rt"
AWS_KEY = "AK" + "IA" + RANDOM.upper()
WORD = "pass" + "word"

CREDENTIALS = {
    "aws-access-key-id": AWS_KEY,
    "github-token": "gh" + "p_" + RANDOM * 2 + "abcd",
    "gitlab-token": "gl" + "pat-" + RANDOM + "abcd",
    "slack-token": "xo" + "xb-1234-" + RANDOM,
    "google-api-key": "AI" + "za" + RANDOM * 2 + "abc",
    "private-key-block": f"-----BEGIN RSA PRIVATE {'KEY'}-----\n{RANDOM * 4}\n-----END KEY-----",
    "jwt": ".".join(["ey" + "J" + RANDOM] * 3),
    "authorization-header": "Authorization: Bearer " + RANDOM,
    "credential-assignment": f"{WORD}={RANDOM}",
}
PERSONAL = {
    "email": "dev" + "@" + "shop-mail.org",
    "ssn": "123-45" + "-6789",
    "phone-e164": "+1415" + "5550123",
    "payment-card": "4539 " + "1488 0343 " + "6467",
    "home-path": "/ho" + "me/kim/shop",
}
