#include "github/jwt.hpp"

#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/pem.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "base/errors.hpp"
#include "github/bodies.hpp"

namespace mergebot::github {
namespace {

constexpr std::size_t longest_pem = std::size_t{1} << 20U;

const unsigned char* unsigned_bytes(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

std::string base64_url(std::string_view bytes) {
  auto text = base64(bytes);
  std::ranges::replace(text, '+', '-');
  std::ranges::replace(text, '/', '_');
  std::erase(text, '=');
  return text;
}

/// Without a callback, OpenSSL would ask at the terminal.
int decline_passphrase(char* /*buffer*/, int /*size*/, int /*writing*/, void* asked) {
  *static_cast<bool*>(asked) = true;
  return -1;
}

std::shared_ptr<EVP_PKEY> read_private_key(std::string_view pem) {
  if (pem.size() > longest_pem) throw InputError("the App's private key is over 1 MB, so it cannot be a PEM key");
  const std::unique_ptr<BIO, decltype(&BIO_free)> input(BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())),
                                                        BIO_free);
  bool encrypted = false;
  std::shared_ptr<EVP_PKEY> key(
      input ? PEM_read_bio_PrivateKey(input.get(), nullptr, decline_passphrase, &encrypted) : nullptr, EVP_PKEY_free);
  ERR_clear_error();
  if (encrypted) throw InputError("the App's private key is encrypted; remove its passphrase with `openssl rsa`");
  if (!key || EVP_PKEY_is_a(key.get(), "RSA") != 1) {
    throw InputError("the App's private key is not an RSA private key in PEM form; use the .pem file from GitHub");
  }
  return key;
}

std::string sign_rs256(EVP_PKEY* key, std::string_view message) {
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  std::string signature(EVP_PKEY_get_size(key), '\0');
  auto length = signature.size();
  if (!context || EVP_DigestSignInit(context.get(), nullptr, EVP_sha256(), nullptr, key) != 1 ||
      EVP_DigestSign(context.get(), reinterpret_cast<unsigned char*>(signature.data()), &length,
                     unsigned_bytes(message), message.size()) != 1) {
    ERR_clear_error();
    throw TransientError("OpenSSL cannot sign with the App's private key");
  }
  signature.resize(length);
  return signature;
}

}  // namespace

std::string base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4 + 1, '\0');
  text.resize(EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()), unsigned_bytes(bytes),
                              static_cast<int>(bytes.size())));
  return text;
}

JwtSigner::JwtSigner(std::string app_id, std::string_view pem)
    : app_id_(std::move(app_id)), key_(read_private_key(pem)) {}

std::string JwtSigner::token_at(Instant now) const {
  // GitHub allows ten minutes. Both ends leave room for a clock that is off.
  const auto claims = bodies::jwt_claims(app_id_, now - std::chrono::minutes(2), now + std::chrono::minutes(7));
  const auto message = base64_url(R"({"alg":"RS256","typ":"JWT"})") + "." + base64_url(claims);
  return message + "." + base64_url(sign_rs256(key_.get(), message));
}

}  // namespace mergebot::github
