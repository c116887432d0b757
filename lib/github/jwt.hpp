#pragma once

#include <string>

#include "base/time.hpp"

namespace mergebot::github {

/// Signs the short-lived tokens with which an App proves who it is.
class JwtSigner {
 public:
  /// Takes PKCS#1 or PKCS#8. Throws InputError for anything but an unencrypted RSA private key.
  JwtSigner(std::string app_id, std::string pem);

  [[nodiscard]] std::string token_at(Instant now) const;

 private:
  std::string app_id_;
  std::string pem_;
};

}  // namespace mergebot::github
