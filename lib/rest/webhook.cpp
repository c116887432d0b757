#include "rest/webhook.hpp"

#include <fmt/core.h>
#include <openssl/core_names.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>

#include <array>
#include <memory>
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

using Hmac = std::unique_ptr<EVP_MAC_CTX, decltype(&EVP_MAC_CTX_free)>;

/// Null if OpenSSL lacks it.
Hmac hmac_sha256() {
  const std::unique_ptr<EVP_MAC, decltype(&EVP_MAC_free)> method(EVP_MAC_fetch(nullptr, "HMAC", nullptr), EVP_MAC_free);
  Hmac hmac(method ? EVP_MAC_CTX_new(method.get()) : nullptr, EVP_MAC_CTX_free);
  std::string digest = "SHA256";
  const std::array options{OSSL_PARAM_construct_utf8_string(OSSL_MAC_PARAM_DIGEST, digest.data(), 0),
                           OSSL_PARAM_construct_end()};
  if (hmac && EVP_MAC_CTX_set_params(hmac.get(), options.data()) != 1) hmac.reset();
  return hmac;
}

const unsigned char* bytes_of(std::string_view text) {
  // OpenSSL takes a null key to mean "the previous one".
  return reinterpret_cast<const unsigned char*>(text.empty() ? "" : text.data());
}

}  // namespace

std::string sign(std::string_view secret, std::string_view body) {
  std::array<unsigned char, 32> digest{};
  std::size_t size = 0;
  // HMAC() looks up its algorithms each time, which adds a third to the work on a usual delivery.
  thread_local const Hmac hmac = hmac_sha256();
  if (!hmac || EVP_MAC_init(hmac.get(), bytes_of(secret), secret.size(), nullptr) != 1 ||
      EVP_MAC_update(hmac.get(), bytes_of(body), body.size()) != 1 ||
      EVP_MAC_final(hmac.get(), digest.data(), &size, digest.size()) != 1) {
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
