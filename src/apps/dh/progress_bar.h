#pragma once

#include <chrono>

#include "compiler/build.h"

namespace dh::apps {

/// One line on standard error, redrawn in place and wiped at the end. Draws nothing unless that is a terminal.
class ProgressBar {
public:
    ProgressBar();
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar();

    void show(const compiler::Progress& progress);

private:
    std::optional<unsigned> columns_;
    std::string stage_;
    std::chrono::steady_clock::time_point drawn_at_;
};

}  // namespace dh::apps
