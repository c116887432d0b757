#include "github/jwt.hpp"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <jwt/jwt.hpp>

#include <charconv>
#include <cstdint>
#include <memory>
#include <utility>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace mergebot::github {
namespace {

/// The JWT library would leak a key of another kind.
bool is_rsa_key(const std::string& pem) {
  const std::unique_ptr<BIO, decltype(&BIO_free)> text(BIO_new_mem_buf(pem.c_str(), -1), BIO_free);
  const std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)> key(
      PEM_read_bio_PrivateKey(text.get(), nullptr, nullptr, nullptr), EVP_PKEY_free);
  ERR_clear_error();
  return key && EVP_PKEY_is_a(key.get(), "RSA") == 1;
}

}  // namespace

JwtSigner::JwtSigner(std::string app_id, std::string pem) : app_id_(std::move(app_id)), pem_(std::move(pem)) {
  // OpenSSL would ask for the passphrase at the terminal.
  if (contains(pem_, "BEGIN ENCRYPTED") || contains(pem_, ",ENCRYPTED")) {
    throw InputError("the App's private key is encrypted; remove its passphrase with `openssl rsa`");
  }
  if (!is_rsa_key(pem_))
    throw InputError("the App's private key is not an RSA private key in PEM form; use the .pem file from GitHub");
}

std::string JwtSigner::token_at(Instant now) const {
  jwt::jwt_object token{jwt::params::algorithm("RS256"), jwt::params::secret(pem_)};
  // GitHub allows ten minutes. Both ends leave room for a clock that is off.
  const std::int64_t second = std::chrono::floor<std::chrono::seconds>(now).time_since_epoch().count();
  token.add_claim("iat", second - 120).add_claim("exp", second + 420);
  // An App's id goes as a number, and its client id as a string.
  std::int64_t number = 0;
  const auto* const end = app_id_.data() + app_id_.size();
  if (const auto read = std::from_chars(app_id_.data(), end, number); read.ec == std::errc{} && read.ptr == end) {
    token.add_claim("iss", number);
  } else {
    token.add_claim("iss", app_id_);
  }
  std::error_code error;
  auto text = token.signature(error);
  ERR_clear_error();
  if (error) throw TransientError("cannot sign with the App's private key: " + error.message());
  return text;
}

}  // namespace mergebot::github
