#pragma once

#include <absl/functional/function_ref.h>
#include <curl/curl.h>

#include <array>
#include <chrono>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>

#include "kube/credentials.h"
#include "kube/curl_connection.h"
#include "kube/request.h"

namespace alicorn::kube {

// One request, from its start until it is destroyed. It only collects what arrives: libcurl forbids most calls from
// inside its callbacks, so handlers run later.
class CurlTransfer {
 public:
  CurlTransfer(CURLM* multi, std::shared_ptr<CurlConnection> connection, Request request,
               const Credentials& credentials, ResponseHandlers handlers);
  CurlTransfer(const CurlTransfer&) = delete;
  CurlTransfer& operator=(const CurlTransfer&) = delete;
  ~CurlTransfer();

  static CurlTransfer& of(CURL* easy);

  void mark_ended(CURLcode result);
  bool ended() const { return result_.has_value(); }
  bool in_bulk() const { return request_.in_bulk; }
  bool has_first_bytes_to_show() const;
  void show_first_bytes();
  bool has_data_to_stream() const;

  void stream_data();
  // Call the next four functions only after the transfer has ended.
  bool outlived_connection() const { return outlived_connection_; }
  bool broke_unanswered() const;
  // Returns false if the request's time or its tries have run out.
  bool resend(absl::FunctionRef<std::shared_ptr<CurlConnection>()> reconnect);
  Response take_response();

  const std::string& connection_name() const { return request_.connection; }
  ResponseHandlers& handlers() { return handlers_; }
  const std::shared_ptr<CurlConnection>& connection() const { return connection_; }

 private:
  static std::size_t on_bytes(const char* bytes, std::size_t size, std::size_t count, void* transfer);
  static int on_connecting(void* transfer, curl_socket_t socket, curlsocktype purpose);
  static int on_sending(void* transfer, char* peer, char* local, int peer_port, int local_port);
  void start(Duration elapsed);
  void stop();
  int status() const;
  std::optional<Instant> date() const;
  std::string warning() const;

  CURLM* multi_;
  std::shared_ptr<CurlConnection> connection_;
  CURL* easy_ = nullptr;
  Request request_;
  CurlList headers_;
  ResponseHandlers handlers_;

  const std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  bool sent_ = false;
  bool sent_before_ = false;  // The request was sent on an earlier connection.
  bool outlived_connection_ = false;
  int resends_ = 0;
  std::string received_;
  std::optional<CURLcode> result_;
  std::array<char, CURL_ERROR_SIZE> error_{};
};

}  // namespace alicorn::kube
