#include "http/transport/tls_context.h"

#include <openssl/x509v3.h>

#include <cstddef>

namespace alicorn::http {
namespace {

// If the subject has several common names, the last one counts, as in Kubernetes.
std::string common_name_of(const X509& certificate) {
  const X509_NAME* subject = X509_get_subject_name(&certificate);
  std::string name;
  for (int at = -1; (at = X509_NAME_get_index_by_NID(subject, NID_commonName, at)) >= 0;) {
    const ASN1_STRING* text = X509_NAME_ENTRY_get_data(X509_NAME_get_entry(subject, at));
    name.assign(reinterpret_cast<const char*>(ASN1_STRING_get0_data(text)),
                static_cast<std::size_t>(ASN1_STRING_length(text)));
  }
  return name;
}

bool is_client_of(X509_STORE& authority, X509& certificate, STACK_OF(X509) * chain) {
  const std::unique_ptr<X509_STORE_CTX, decltype(&X509_STORE_CTX_free)> check(X509_STORE_CTX_new(),
                                                                              X509_STORE_CTX_free);
  const bool verified = check && X509_STORE_CTX_init(check.get(), &authority, &certificate, chain) == 1 &&
                        X509_STORE_CTX_set_purpose(check.get(), X509_PURPOSE_SSL_CLIENT) == 1 &&
                        X509_verify_cert(check.get()) == 1;
  ERR_clear_error();  // Otherwise the next read on this thread would report this check's error as its own.
  return verified;
}

}  // namespace

TlsContext::TlsContext(const TlsIdentity& identity, const ClientAuthorities& authorities) {
  namespace ssl = boost::asio::ssl;
  SSL_CTX* native = context_.native_handle();
  SSL_CTX_set_min_proto_version(native, TLS1_2_VERSION);
  SSL_CTX_set_session_cache_mode(native, SSL_SESS_CACHE_OFF);  // Clients could fill the cache.
  context_.use_certificate_chain(boost::asio::buffer(identity.certificate));
  context_.use_private_key(boost::asio::buffer(identity.key), ssl::context::pem);
  if (authorities.empty()) return;

  // The handshake only proves that the client has the key. To check a chain of its choosing there could take long, on
  // the thread that answers the probes. Instead, each request is verified against each authority separately.
  constexpr long kMostChainBytes = 16 * kKiB;
  SSL_CTX_set_verify(native, SSL_VERIFY_PEER, nullptr);
  SSL_CTX_set_cert_verify_callback(native, [](X509_STORE_CTX* /*chain*/, void* /*context*/) { return 1; }, nullptr);
  SSL_CTX_set_max_cert_list(native, kMostChainBytes);
  // A resumed session would lack the client's chain.
  SSL_CTX_set_options(native, SSL_OP_NO_TICKET);
  SSL_CTX_set_num_tickets(native, 0);
  for (const auto& [name, bundle] : authorities) {
    ssl::context reader(ssl::context::tls_server);
    reader.add_certificate_authority(boost::asio::buffer(bundle));
    X509_STORE* store = SSL_CTX_get_cert_store(reader.native_handle());
    X509_STORE_up_ref(store);
    X509_STORE_set_flags(store, X509_V_FLAG_PARTIAL_CHAIN);  // As in Kubernetes, an authority need not be a root.
    authorities_.emplace_back(name, Store(store, X509_STORE_free));
  }
}

std::optional<ClientCertificate> TlsContext::verify_client(const SSL& connection) const {
  X509* certificate = SSL_get0_peer_certificate(&connection);
  if (certificate == nullptr) return std::nullopt;
  for (const auto& [name, store] : authorities_) {
    if (is_client_of(*store, *certificate, SSL_get_peer_cert_chain(&connection))) {
      return ClientCertificate{.authority = name, .common_name = common_name_of(*certificate)};
    }
  }
  return std::nullopt;
}

}  // namespace alicorn::http
