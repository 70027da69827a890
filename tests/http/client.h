#pragma once

#include <arpa/inet.h>
#include <gtest/gtest.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace alicorn::http {

// A bare connection to a loopback port, so that a test chooses every byte.
class Client {
 public:
  // It comes from 127.0.0.`host`.
  explicit Client(std::uint16_t port, std::uint32_t host = 1) : socket_(socket(AF_INET, SOCK_STREAM, 0)) {
    const sockaddr_in source = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK - 1 + host)}};
    EXPECT_EQ(bind(socket_, reinterpret_cast<const sockaddr*>(&source), sizeof source), 0);
    const timeval timeout = {.tv_sec = 20};
    setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
    const sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    EXPECT_EQ(connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
  }
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client() { close(socket_); }

  void send(std::string_view bytes) const {
    EXPECT_EQ(::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL), static_cast<ssize_t>(bytes.size()));
  }

  std::string read_through(std::string_view mark) const {
    std::string received;
    while (!received.contains(mark) && read_some(received)) {
    }
    return received;
  }

  std::string read_until_closed() const {
    std::string received;
    while (read_some(received)) {
    }
    return received;
  }

 private:
  bool read_some(std::string& received) const {
    std::array<char, 4096> buffer = {};
    const ssize_t size = recv(socket_, buffer.data(), buffer.size(), 0);
    EXPECT_GE(size, 0) << "the server went silent, or reset the connection";
    if (size > 0) received.append(buffer.data(), size);
    return size > 0;
  }

  int socket_;
};

}  // namespace alicorn::http
