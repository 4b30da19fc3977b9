#pragma once

#include <random>

#include "client/session.h"

namespace dh::client {

/// A player with a throwaway key, who strolls about its spawn, pauses and jumps. It offers what it wears and loads
/// nothing.
class Bot {
public:
    /// The number gives its name and seeds its wandering.
    [[nodiscard]] static Result<Bot> join(const net::Invite& invite, const std::string& password, std::size_t number,
                                          Look look);

    void update(double now);
    [[nodiscard]] const Session& session() const { return *session_; }

private:
    Bot(std::unique_ptr<Session> session, std::size_t number) : session_(std::move(session)), random_(number) {}
    [[nodiscard]] Controls steer(double now);

    std::unique_ptr<Session> session_;
    std::minstd_rand random_;
    std::optional<Vec3> home_;
    Vec3 goal_{0};
    bool sprinting_ = false;
    double next_choice_ = 0;
    double last_update_ = 0;
};

}  // namespace dh::client
