#pragma once

#include <optional>
#include <string>
#include <string_view>

/// Apart from the bot's own signing code, so that a mistake there cannot cancel itself out here.
namespace mergebot::sandbox {

/// In hex.
[[nodiscard]] std::string hmac_sha256(std::string_view secret, std::string_view text);
/// Either alphabet, with or without padding. Empty if it is neither.
[[nodiscard]] std::string decode_base64(std::string_view text);

/// The App's private key as PEM, made once per process.
[[nodiscard]] std::string app_private_key();
/// The claims of an RS256 token that this key signed.
[[nodiscard]] std::optional<std::string> verified_claims(std::string_view jwt);

}  // namespace mergebot::sandbox
