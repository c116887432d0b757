#include "sandbox/crypto.hpp"

#include <fmt/format.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/pem.h>
#include <openssl/rsa.h>

#include <array>
#include <memory>
#include <stdexcept>

#include "base/text.hpp"

namespace mergebot::sandbox {
namespace {

const unsigned char* bytes_of(std::string_view text) { return reinterpret_cast<const unsigned char*>(text.data()); }

EVP_PKEY* app_key() {
  // It guards nothing, and each test is a process: GitHub's 2048 bits would take longer to make than most tests to run.
  static const std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)> key(EVP_RSA_gen(1024), EVP_PKEY_free);
  if (!key) throw std::runtime_error("OpenSSL could not make an RSA key");
  return key.get();
}

}  // namespace

std::string hmac_sha256(std::string_view secret, std::string_view text) {
  std::array<unsigned char, 32> digest{};
  HMAC(EVP_sha256(), secret.data(), static_cast<int>(secret.size()), bytes_of(text), text.size(), digest.data(),
       nullptr);
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::string decode_base64(std::string_view text) {
  std::string padded = replace_all(replace_all(replace_all(text, "-", "+"), "_", "/"), "=", "");
  const std::size_t size = padded.size() * 3 / 4;
  padded.append((4 - padded.size() % 4) % 4, '=');
  std::string decoded(padded.size(), '\0');
  auto* output = reinterpret_cast<unsigned char*>(decoded.data());
  if (EVP_DecodeBlock(output, bytes_of(padded), static_cast<int>(padded.size())) < 0) return {};
  return decoded.substr(0, size);
}

std::string app_private_key() {
  const std::unique_ptr<BIO, decltype(&BIO_free)> memory(BIO_new(BIO_s_mem()), BIO_free);
  PEM_write_bio_PrivateKey_traditional(memory.get(), app_key(), nullptr, nullptr, 0, nullptr, nullptr);
  char* data = nullptr;
  const auto size = BIO_get_mem_data(memory.get(), &data);
  return {data, static_cast<std::size_t>(size)};
}

std::optional<std::string> verified_claims(std::string_view jwt) {
  const auto parts = split(jwt, ".");
  if (parts.size() != 3 || !contains(decode_base64(parts[0]), "RS256")) return std::nullopt;
  const std::string signature = decode_base64(parts[2]);
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  EVP_DigestVerifyInit(context.get(), nullptr, EVP_sha256(), nullptr, app_key());
  if (EVP_DigestVerify(context.get(), bytes_of(signature), signature.size(), bytes_of(jwt), jwt.rfind('.')) != 1) {
    return std::nullopt;
  }
  return decode_base64(parts[1]);
}

}  // namespace mergebot::sandbox
