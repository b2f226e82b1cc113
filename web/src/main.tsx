import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { Router } from "wouter";
import { routerBase } from "./api/base";
import { api } from "./api/client";
import { idempotency } from "./api/idempotency";
import { queryClient } from "./api/queries";
import { keepFresh } from "./live/refresh";
import { SessionGate } from "./session/SessionGate";
import { watchSession } from "./session/watch";
import { Routes } from "./shell/Routes";
import { Shell } from "./shell/Shell";
import "./styles.css";

const root = document.getElementById("root");
if (!root) throw new Error("index.html has no #root");

api.use(idempotency);
keepFresh(queryClient);
watchSession();

createRoot(root).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <Router base={routerBase}>
        <SessionGate>
          <Shell>
            <Routes />
          </Shell>
        </SessionGate>
      </Router>
    </QueryClientProvider>
  </StrictMode>,
);
