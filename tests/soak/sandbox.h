#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace alicorn::test {

// Runs work in a child process. What it has written down can then be read even if the engine aborts, crashes or hangs.
class Sandbox {
 public:
  Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  enum class Errors : bool { Shown, Hidden };
  // Returns how the work failed, if it did: the text of its exception, or what ended its process.
  std::optional<std::string> run(const std::function<void()>& work, Errors errors);

  // For the work. Each new page also gives it more time.
  void start_page();
  void write(std::string_view line);
  void strike_last_line();

  // The latest page.
  std::vector<std::string> lines() const;

 private:
  struct Page;

  [[noreturn]] void run_as_child(const std::function<void()>& work, Errors errors);

  Page* page_;
};

}  // namespace alicorn::test
