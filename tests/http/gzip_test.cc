#include "http/gzip.h"

#include <gmock/gmock.h>
#include <zlib.h>

#include <random>
#include <string>

namespace alicorn::http {
namespace {

std::string inflated(Response response, std::size_t room) {
  while (response.rest && response.rest(response.body)) {
  }
  std::string plain(room, '\0');
  z_stream stream = {.next_in = reinterpret_cast<Bytef*>(response.body.data()),
                     .avail_in = static_cast<uInt>(response.body.size()),
                     .next_out = reinterpret_cast<Bytef*>(plain.data()),
                     .avail_out = static_cast<uInt>(plain.size())};
  EXPECT_EQ(inflateInit2(&stream, MAX_WBITS + 16), Z_OK);
  EXPECT_EQ(inflate(&stream, Z_FINISH), Z_STREAM_END);
  plain.resize(stream.total_out);
  inflateEnd(&stream);
  return plain;
}

TEST(Gzip, IsAcceptedOnlyByName) {
  for (const char* header : {"gzip", "GZip", "br, gzip ;q=0.5", "deflate;q=0,gzip", "gzip;q=0.001"}) {
    EXPECT_TRUE(accepts_gzip(header)) << header;
  }
  for (const char* header : {"", ",", "*", "x-gzipped", "gzip;q=0", "br, gzip; Q=0.0"}) {
    EXPECT_FALSE(accepts_gzip(header)) << header;
  }
}

TEST(Gzip, StartsAt1400Bytes) {
  Response small = {.body = std::string(1399, 'x')};
  compress(small);
  EXPECT_EQ(small.body.size(), 1399);
  EXPECT_THAT(small.headers, testing::IsEmpty());

  Response large = {.body = std::string(1400, 'x')};
  compress(large);
  EXPECT_EQ(large.headers, (Headers{{"Content-Encoding", "gzip"}, {"Vary", "Accept-Encoding"}}));
  EXPECT_EQ(inflated(large, 2000), std::string(1400, 'x'));
}

TEST(Gzip, LeavesAnEncodedReplyAlone) {
  const Response encoded = {.headers = {{"content-encoding", "gzip"}}, .body = std::string(5000, 'x')};
  Response response = encoded;
  compress(response);
  EXPECT_EQ(response.headers, encoded.headers);
  EXPECT_EQ(response.body, encoded.body);
}

TEST(Gzip, AStreamOfNoiseComesBackWhole) {
  std::mt19937 random(7);
  std::string sent = "head";
  Response response = {.body = sent, .rest = [&](std::string& out) {
                         sent += static_cast<char>(random());
                         out += sent.back();
                         return sent.size() < 300'000;
                       }};
  compress(response);
  const std::string received = inflated(response, 400'000);
  EXPECT_TRUE(received == sent);
  EXPECT_EQ(received.size(), 300'000);
}

}  // namespace
}  // namespace alicorn::http
