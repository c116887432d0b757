#include "git/signing.hpp"

#include <openssl/bn.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/param_build.h>
#include <openssl/pem.h>
#include <openssl/sha.h>

#include <vector>

#include "base/errors.hpp"
#include "base/text.hpp"

// The formats are those of OpenSSH's PROTOCOL.key and PROTOCOL.sshsig.
namespace mergebot::git {
namespace {

constexpr std::size_t ed25519_key_bytes = 32;
constexpr std::size_t armour_line_bytes = 70;

[[noreturn]] void refuse_key(const std::string& cause) {
  ERR_clear_error();
  throw InputError("the signing key " + cause + "; make one with `ssh-keygen -t ed25519 -N ''`");
}

const unsigned char* raw(std::string_view bytes) { return reinterpret_cast<const unsigned char*>(bytes.data()); }
unsigned char* room_in(std::string& bytes) { return reinterpret_cast<unsigned char*>(bytes.data()); }

std::string_view take_bytes(std::string_view& input, std::size_t size) {
  if (input.size() < size) refuse_key("is cut short");
  const auto taken = input.substr(0, size);
  input.remove_prefix(size);
  return taken;
}

std::string_view take_field(std::string_view& input) {
  std::size_t size = 0;
  for (const unsigned char byte : take_bytes(input, 4)) size = size * 256 + byte;
  return take_bytes(input, size);
}

std::string ssh_field(std::string_view bytes) {
  std::string field;
  for (const unsigned shift : {24U, 16U, 8U, 0U}) field += static_cast<char>(bytes.size() >> shift);
  return field.append(bytes);
}

std::string without_armour(std::string_view text) {
  const std::shared_ptr<BIO> input(BIO_new_mem_buf(text.data(), static_cast<int>(text.size())), BIO_free);
  unsigned char* data = nullptr;
  long size = 0;
  if (!contains(text, "BEGIN OPENSSH PRIVATE KEY") ||
      PEM_bytes_read_bio(&data, &size, nullptr, "OPENSSH PRIVATE KEY", input.get(), nullptr, nullptr) != 1) {
    refuse_key("is not a private key in OpenSSH's form");
  }
  std::string bytes(reinterpret_cast<const char*>(data), size);
  OPENSSL_clear_free(data, size);
  return bytes;
}

EVP_PKEY* take_ed25519_key(std::string_view& input) {
  take_field(input);  // the public half
  auto both_halves = take_field(input);
  return EVP_PKEY_new_raw_private_key(EVP_PKEY_ED25519, nullptr, raw(take_bytes(both_halves, ed25519_key_bytes)),
                                      ed25519_key_bytes);
}

EVP_PKEY* take_rsa_key(std::string_view& input) {
  const std::shared_ptr<OSSL_PARAM_BLD> builder(OSSL_PARAM_BLD_new(), OSSL_PARAM_BLD_free);
  std::vector<std::shared_ptr<BIGNUM>> numbers;
  for (const char* name : {"n", "e", "d"}) {
    const auto bytes = take_field(input);
    numbers.emplace_back(BN_bin2bn(raw(bytes), static_cast<int>(bytes.size()), nullptr), BN_clear_free);
    OSSL_PARAM_BLD_push_BN(builder.get(), name, numbers.back().get());
  }
  const std::shared_ptr<OSSL_PARAM> parameters(OSSL_PARAM_BLD_to_param(builder.get()), OSSL_PARAM_free);
  const std::shared_ptr<EVP_PKEY_CTX> context(EVP_PKEY_CTX_new_from_name(nullptr, "RSA", nullptr), EVP_PKEY_CTX_free);
  EVP_PKEY* key = nullptr;
  EVP_PKEY_fromdata_init(context.get());
  EVP_PKEY_fromdata(context.get(), &key, EVP_PKEY_KEYPAIR, parameters.get());
  return key;
}

/// With the name of its algorithm.
std::string ssh_signature(EVP_PKEY* key, const std::string& message) {
  const bool rsa = EVP_PKEY_is_a(key, "RSA") == 1;
  const std::shared_ptr<EVP_MD_CTX> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  std::string signature(EVP_PKEY_get_size(key), '\0');
  auto size = signature.size();
  if (EVP_DigestSignInit(context.get(), nullptr, rsa ? EVP_sha512() : nullptr, nullptr, key) != 1 ||
      EVP_DigestSign(context.get(), room_in(signature), &size, raw(message), message.size()) != 1) {
    refuse_key("cannot sign");
  }
  return ssh_field(rsa ? "rsa-sha2-512" : "ssh-ed25519") + ssh_field(signature.substr(0, size));
}

}  // namespace

SigningKey::SigningKey(std::string_view text) {
  const std::string bytes = without_armour(text);
  std::string_view input = bytes;
  take_bytes(input, sizeof "openssh-key-v1");
  if (take_field(input) != "none") refuse_key("has a passphrase");
  take_field(input);     // how the passphrase is hashed
  take_field(input);     // and with what salt
  take_bytes(input, 4);  // the number of keys
  public_key_ = take_field(input);
  auto secret = take_field(input);
  take_bytes(secret, 8);  // two numbers that check the passphrase
  const auto type = take_field(secret);
  if (type != "ssh-ed25519" && type != "ssh-rsa") refuse_key("is neither Ed25519 nor RSA");
  key_.reset(type == "ssh-rsa" ? take_rsa_key(secret) : take_ed25519_key(secret), EVP_PKEY_free);
  if (!key_) refuse_key("is damaged");
  ssh_signature(key_.get(), "a trial");
}

std::string SigningKey::sign(const std::string& object) const {
  std::string digest(SHA512_DIGEST_LENGTH, '\0');
  SHA512(raw(object), object.size(), room_in(digest));
  const std::string purpose = ssh_field("git") + ssh_field("") + ssh_field("sha512");
  const std::string version("\0\0\0\1", 4);
  const std::string blob = "SSHSIG" + version + ssh_field(public_key_) + purpose +
                           ssh_field(ssh_signature(key_.get(), "SSHSIG" + purpose + ssh_field(digest)));
  std::string encoded(blob.size() / 3 * 4 + 5, '\0');
  encoded.resize(EVP_EncodeBlock(room_in(encoded), raw(blob), static_cast<int>(blob.size())));

  std::string header = "gpgsig -----BEGIN SSH SIGNATURE-----\n";
  for (std::size_t at = 0; at < encoded.size(); at += armour_line_bytes) {
    header.append(" ").append(encoded, at, armour_line_bytes).append("\n");
  }
  return std::string(object).insert(object.find("\n\n") + 1, header + " -----END SSH SIGNATURE-----\n");
}

}  // namespace mergebot::git
