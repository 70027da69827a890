#pragma once

#include <curl/curl.h>

#include <memory>
#include <string>
#include <vector>

#include "kube/access.h"
#include "kube/credentials.h"
#include "kube/request.h"
#include "kube/url.h"

namespace alicorn::kube {

class CurlList {
 public:
  void add(const std::string& line) { head_.reset(curl_slist_append(head_.release(), line.c_str())); }
  curl_slist* get() const { return head_.get(); }

 private:
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> head_{nullptr, curl_slist_free_all};
};

// One HTTP/2 connection, which the transport replaces when it ends, and the easy handles that use it. With a server
// that has only HTTP/1.1 it is a pool. Its cache is its own, which is the only way to keep libcurl from merging
// connections.
class CurlConnection {
 public:
  CurlConnection(Endpoint endpoint, const Credentials& credentials);
  CurlConnection(const CurlConnection&) = delete;
  CurlConnection& operator=(const CurlConnection&) = delete;
  ~CurlConnection();

  bool presents(const Credentials& credentials) const;
  Credentials presented() const { return {.certificate = certificate_, .key = key_}; }

  void expect_http2(bool expected) { expects_http2_ = expected; }
  void note_connected() { has_connected_ = true; }
  bool may_connect() const { return !expects_http2_ || !has_connected_; }

  std::string url_of(const std::string& path, const Query& query) const;
  CurlList headers_of(const Request& request, const Credentials& credentials) const;

  // Returns a handle with every option set that does not depend on the request.
  CURL* borrow();
  void give_back(CURL* easy);

 private:
  void set_route(CURL* easy) const;
  void set_tls(CURL* easy);

  Endpoint endpoint_;
  ServerUrl server_;
  std::string base_url_;
  CurlList connect_to_;
  std::string certificate_;
  std::string key_;
  CURLSH* cache_;
  std::vector<CURL*> idle_;
  bool expects_http2_ = false;
  bool has_connected_ = false;
};

}  // namespace alicorn::kube
