#pragma once

#include <openssl/types.h>

#include <memory>
#include <string>
#include <string_view>

namespace mergebot::git {

/// An SSH key that signs commits as `git commit -S` does, but with no ssh-keygen to run and no copy of the key on disk.
class SigningKey {
 public:
  /// Takes OpenSSH's form of an Ed25519 or RSA key, whose signatures are the same each time, so that a commit that is
  /// built again keeps its id. Throws InputError for any other, and for one with a passphrase.
  explicit SigningKey(std::string_view text);

  /// The commit's object with a `gpgsig` header.
  [[nodiscard]] std::string sign(const std::string& object) const;

 private:
  std::string public_key_;  // as SSH writes it
  std::shared_ptr<EVP_PKEY> key_;
};

}  // namespace mergebot::git
