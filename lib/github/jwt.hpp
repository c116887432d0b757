#pragma once

#include <openssl/types.h>

#include <memory>
#include <string>
#include <string_view>

#include "base/time.hpp"

namespace mergebot::github {

[[nodiscard]] std::string base64(std::string_view bytes);

/// Signs the short-lived tokens with which an App proves who it is.
class JwtSigner {
 public:
  /// Takes PKCS#1 or PKCS#8. Throws InputError for anything but an unencrypted RSA private key.
  JwtSigner(std::string app_id, std::string_view pem);

  [[nodiscard]] std::string token_at(Instant now) const;

 private:
  std::string app_id_;
  std::shared_ptr<EVP_PKEY> key_;
};

}  // namespace mergebot::github
