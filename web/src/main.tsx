import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { Router } from "wouter";
import { routerBase } from "./api/base";
import { queryClient } from "./api/queries";
import { connect } from "./live/connection";
import { keepFresh } from "./live/refresh";
import { Routes } from "./shell/Routes";
import { Shell } from "./shell/Shell";
import "./styles.css";

const root = document.getElementById("root");
if (!root) throw new Error("index.html has no #root");

keepFresh(queryClient);
connect();

createRoot(root).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <Router base={routerBase}>
        <Shell>
          <Routes />
        </Shell>
      </Router>
    </QueryClientProvider>
  </StrictMode>,
);
