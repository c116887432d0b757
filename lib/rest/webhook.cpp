#include "rest/webhook.hpp"

#include <fmt/core.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>

#include <array>
#include <stdexcept>

#include "base/text.hpp"
#include "http/url.hpp"

namespace mergebot::rest {
namespace {

json::Document read_payload(std::string_view content_type, std::string_view body) {
  const auto media_type = trim(content_type.substr(0, content_type.find(';')));
  if (!equals_ignoring_case(media_type, "application/x-www-form-urlencoded")) return json::Document(body);
  const auto form = http::parse_form(body);
  if (!form) throw json::Malformed("the body is not the form that its content type announces");
  const auto payload = form->find("payload");
  if (payload == form->end()) throw json::Malformed("the form has no \"payload\" field");
  return json::Document(payload->second);
}

}  // namespace

std::string sign(std::string_view secret, std::string_view body) {
  std::array<unsigned char, 32> digest{};
  // OpenSSL takes a null key to mean "the previous one".
  if (HMAC(EVP_sha256(), secret.empty() ? "" : secret.data(), static_cast<int>(secret.size()),
           reinterpret_cast<const unsigned char*>(body.data()), body.size(), digest.data(), nullptr) == nullptr) {
    throw std::runtime_error("OpenSSL cannot compute HMAC-SHA256");
  }
  constexpr std::string_view digits = "0123456789abcdef";
  std::string signature = "sha256=";
  for (const unsigned byte : digest) signature.append({digits[byte >> 4U], digits[byte & 15U]});
  return signature;
}

bool signature_matches(std::string_view secret, std::string_view body, std::string_view signature) {
  const auto expected = sign(secret, body);
  return signature.size() == expected.size() && CRYPTO_memcmp(signature.data(), expected.data(), expected.size()) == 0;
}

std::optional<forge::Event> read_webhook(std::string_view event_name, std::string_view content_type,
                                         std::string_view body, const EventReader& read) {
  try {
    return read(read_payload(content_type, body).root());
  } catch (const json::Malformed& error) {
    throw InputError(fmt::format("malformed {} event: {}", one_line(shorten(event_name, 60)), error.cause()));
  }
}

}  // namespace mergebot::rest
