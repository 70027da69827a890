#pragma once

#include <openssl/x509_vfy.h>

#include <boost/asio/ssl/context.hpp>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "http/message.h"
#include "http/server.h"

namespace alicorn::http {

// The server's certificate, and the authorities whose client certificates it accepts.
class TlsContext {
 public:
  // Throws Asio's exception if a certificate or the key is invalid.
  TlsContext(const TlsIdentity& identity, const ClientAuthorities& authorities);

  boost::asio::ssl::context& for_handshakes() { return context_; }
  // Returns nullopt unless the client has presented a client certificate that is valid now, from one of the
  // authorities.
  std::optional<ClientCertificate> verify_client(const SSL& connection) const;

 private:
  using Store = std::unique_ptr<X509_STORE, decltype(&X509_STORE_free)>;

  boost::asio::ssl::context context_{boost::asio::ssl::context::tls_server};
  std::vector<std::pair<std::string, Store>> authorities_;
};

}  // namespace alicorn::http
