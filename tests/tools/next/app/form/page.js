"use client";
import "netvet/map";
import { describe, init } from "netvet/documents";
import { use, useEffect, useState } from "react";

export default function ClientComponent({ searchParams }) {
  const { input } = use(searchParams);
  const [described, setDescribed] = useState();
  useEffect(() => {
    init().then(() => setDescribed(describe(input)));
  }, [input]);
  return described && <netvet-map clusters={described.clusters} />;
}
