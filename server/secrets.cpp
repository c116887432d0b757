#include "server/secrets.hpp"

#include <fmt/format.h>
#include <openssl/crypto.h>
#include <openssl/sha.h>

#include <array>

namespace mergebot::server {

std::string digest_of(std::string_view text) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

bool same_secret(std::string_view left, std::string_view right) {
  const std::string one = digest_of(left);
  const std::string other = digest_of(right);
  return CRYPTO_memcmp(one.data(), other.data(), one.size()) == 0;
}

}  // namespace mergebot::server
