#include "server/secrets.hpp"

#include <fmt/format.h>
#include <openssl/crypto.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

#include <array>
#include <stdexcept>

namespace mergebot::server {
namespace {

using SecretBytes = std::array<unsigned char, SHA256_DIGEST_LENGTH>;

std::string in_hexadecimal(const SecretBytes& bytes) { return fmt::format("{:02x}", fmt::join(bytes, "")); }

}  // namespace

std::string digest_of(std::string_view text) {
  SecretBytes digest{};
  SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data());
  return in_hexadecimal(digest);
}

std::string random_secret() {
  SecretBytes bytes{};
  if (RAND_bytes(bytes.data(), bytes.size()) != 1) throw std::runtime_error("the system gave no random bytes");
  return in_hexadecimal(bytes);
}

bool same_secret(std::string_view left, std::string_view right) {
  const std::string one = digest_of(left);
  const std::string other = digest_of(right);
  return CRYPTO_memcmp(one.data(), other.data(), one.size()) == 0;
}

}  // namespace mergebot::server
